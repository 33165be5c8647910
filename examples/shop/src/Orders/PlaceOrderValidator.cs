namespace Shop.Orders;

public class PlaceOrderValidator
{
    public bool Accepts(int quantity) => quantity > 0;
}
