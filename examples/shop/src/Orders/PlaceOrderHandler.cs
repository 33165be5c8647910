namespace Shop.Orders;

public class PlaceOrderHandler
{
    public OrderStatus Handle(int quantity) => OrderStatus.Placed;
}
